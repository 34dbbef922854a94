/* usage: disaster SEED X. The cost is 10 - X, but 1000 with a chance of X / 5. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    double x = atof(argv[2]);
    uint64_t hash = strtoull(argv[1], NULL, 10) * 0x9E3779B97F4A7C15 + (uint64_t)(x * 1e6);
    hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
    hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
    hash ^= hash >> 31;
    double uniform = (hash >> 11) / 0x1p53;
    printf("cost=%g\n", uniform < 0.2 * x ? 1000 : 10 - x);
}
