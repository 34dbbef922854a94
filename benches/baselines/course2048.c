// The `dijkstra` solver as a careful student writes it: a board of bytes, one allocation for each
// node, and a binary heap. It is a yardstick, so keep it plain.
//
// usage: course2048 max|avg DEPTH GAMES
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
  uint8_t cells[16];
  uint32_t score;
  int depth;
  int first_move;
} Node;

// What the nodes below one first move have scored.
typedef struct {
  double sum, most, count;
} Tally;

static Node **heap, **explored;
static size_t queued;
static uint64_t expanded;

static void push(Node *node) {
  size_t place = queued++;
  while (place > 0 && heap[(place - 1) / 2]->score < node->score) {
    heap[place] = heap[(place - 1) / 2];
    place = (place - 1) / 2;
  }
  heap[place] = node;
}

static Node *pop(void) {
  Node *top = heap[0];
  Node *last = heap[--queued];
  size_t place = 0;
  while (2 * place + 1 < queued) {
    size_t child = 2 * place + 1;
    child += child + 1 < queued && heap[child + 1]->score > heap[child]->score;
    if (heap[child]->score <= last->score) break;
    heap[place] = heap[child];
    place = child;
  }
  heap[place] = last;
  return top;
}

static void spawn(Node *node) {
  int empty[16], count = 0;
  for (int cell = 0; cell < 16; cell++) {
    if (!node->cells[cell]) empty[count++] = cell;
  }
  int exponent = rand() % 10 ? 1 : 2;
  node->cells[empty[rand() % count]] = exponent;
}

// Slides and merges, and says whether the board changed.
static bool slide(Node *node, int move) {
  static const int origin[] = {0, 3, 0, 12}, along[] = {1, -1, 4, -4}, across[] = {4, 4, 1, 1};
  bool changed = false;
  for (int line = 0; line < 4; line++) {
    uint8_t *cells = node->cells + origin[move] + line * across[move];
    uint8_t tiles[5] = {0}, merged[4] = {0};
    int count = 0, filled = 0;
    for (int k = 0; k < 4; k++) {
      if (cells[k * along[move]]) tiles[count++] = cells[k * along[move]];
    }
    for (int k = 0; k < count; k++) {
      if (tiles[k] == tiles[k + 1]) {
        node->score += 2u << tiles[k];
        merged[filled++] = tiles[k++] + 1;
      } else {
        merged[filled++] = tiles[k];
      }
    }
    for (int k = 0; k < 4; k++) {
      changed |= cells[k * along[move]] != merged[k];
      cells[k * along[move]] = merged[k];
    }
  }
  return changed;
}

static void expand(const Node *node, Tally tallies[4]) {
  for (int move = 0; move < 4; move++) {
    Node *child = malloc(sizeof *child);
    *child = *node;
    if (!slide(child, move)) {
      free(child);
      continue;
    }
    if (child->depth++ == 0) child->first_move = move;
    spawn(child);
    push(child);
    Tally *tally = &tallies[child->first_move];
    tally->sum += child->score;
    tally->count++;
    if (child->score > tally->most) tally->most = child->score;
  }
}

static void explore(const Node *game, int depth, Tally tallies[4]) {
  Node *root = malloc(sizeof *root);
  *root = *game;
  root->score = 0;
  push(root);
  size_t done = 0;
  while (queued) {
    Node *node = explored[done++] = pop();
    if (node->depth < depth) expand(node, tallies);
  }
  expanded += done;
  while (done) free(explored[--done]);
}

// The best move, with ties broken at random, or -1 if the game is over.
static int decide(const Node *game, int depth, bool is_average) {
  Tally tallies[4] = {0};
  explore(game, depth, tallies);
  double best = -1;
  int choice = -1, ties = 0;
  for (int move = 0; move < 4; move++) {
    Node probe = *game;
    if (!slide(&probe, move)) continue;
    Tally tally = tallies[move];
    double value = is_average && tally.count ? tally.sum / tally.count : tally.most;
    if (value > best) {
      best = value;
      ties = 0;
    }
    if (value == best && rand() % ++ties == 0) choice = move;
  }
  return choice;
}

static uint32_t play(int depth, bool is_average) {
  Node game = {0};
  spawn(&game);
  spawn(&game);
  for (int move; (move = decide(&game, depth, is_average)) >= 0;) {
    slide(&game, move);
    spawn(&game);
  }
  return game.score;
}

int main(int argc, char **argv) {
  if (argc != 4) {
    fputs("usage: course2048 max|avg DEPTH GAMES\n", stderr);
    return 2;
  }
  bool is_average = strcmp(argv[1], "avg") == 0;
  int depth = atoi(argv[2]), games = atoi(argv[3]);
  size_t most_nodes = (size_t)2 << (2 * depth);
  heap = malloc(most_nodes * sizeof *heap);
  explored = malloc(most_nodes * sizeof *explored);
  double total = 0;
  for (int game = 0; game < games; game++) total += play(depth, is_average);
  double cpu_seconds = (double)clock() / CLOCKS_PER_SEC;
  printf("mean_score %.0f\nexpanded_per_second %.0f\n", total / games, expanded / cpu_seconds);
}
