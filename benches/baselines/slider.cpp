// Two plain Tile-Slider solvers that find the shortest solution. They are yardsticks, so keep them
// plain.
//   bfs     breadth first, on an open-addressing table, with alternating axes
//   suffix  forward states against backward strings of moves
//
// usage: slider bfs|suffix MAX_STATES FILE...
// It prints `file,length,moves,states`. The length is -1 past MAX_STATES, and -2 if there is no
// solution. A puzzle has at most 5 tiles and 4096 cells.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

using std::string, std::vector;

// Each tile's cell, numbered row by row.
using State = uint64_t;
constexpr int CELL_BITS = 12, MOST_CELLS = 1 << CELL_BITS, MOST_TILES = 5;
constexpr int TOO_LARGE = -1, UNSOLVABLE = -2;
// Moves 0 and 1 share an axis, and so do 2 and 3.
constexpr char LETTERS[] = "LRUD";

int cell_of(State state, int tile) { return (state >> CELL_BITS * tile) & (MOST_CELLS - 1); }
int move_of(char letter) { return letter == 'L' ? 0 : letter == 'R' ? 1 : letter == 'U' ? 2 : 3; }
int opposite(int move) { return move ^ 1; }
bool share_axis(int a, int b) { return a / 2 == b / 2; }

struct Puzzle {
  int rows, cols, tiles;
  int stride[4];
  // For each move, where a lone tile on each cell stops.
  vector<uint16_t> stop[4];
  State start = 0, goal = 0;

  explicit Puzzle(const char* path) {
    std::ifstream in(path);
    in >> rows >> cols;
    vector<string> grid(rows);
    for (string& line : grid) in >> line;
    in >> tiles;
    for (int tile = 0; tile < tiles; tile++) {
      int row, col, goal_row, goal_col;
      in >> row >> col >> goal_row >> goal_col;
      start |= State(row * cols + col) << CELL_BITS * tile;
      goal |= State(goal_row * cols + goal_col) << CELL_BITS * tile;
    }
    for (int move = 0; move < 4; move++) find_stops(grid, move);
  }

  void find_stops(const vector<string>& grid, int move) {
    const int down[] = {0, 0, -1, 1}, right[] = {-1, 1, 0, 0}, cells = rows * cols;
    stride[move] = down[move] * cols + right[move];
    stop[move].resize(cells);
    for (int count = 0; count < cells; count++) {
      int cell = stride[move] < 0 ? count : cells - 1 - count;
      int row = cell / cols + down[move], col = cell % cols + right[move];
      bool is_open = row >= 0 && row < rows && col >= 0 && col < cols && grid[row][col] == '.';
      stop[move][cell] = is_open ? stop[move][cell + stride[move]] : cell;
    }
  }

  State slide(State state, int move) const {
    int cells[MOST_TILES], ends[MOST_TILES];
    for (int tile = 0; tile < tiles; tile++) {
      cells[tile] = cell_of(state, tile);
      ends[tile] = stop[move][cells[tile]];
    }
    State slid = 0;
    for (int tile = 0; tile < tiles; tile++) {
      int ahead = 0;
      for (int other = 0; other < tiles; other++) {
        ahead += (ends[other] == ends[tile]) & ((cells[other] - cells[tile]) * stride[move] > 0);
      }
      slid |= State(ends[tile] - ahead * stride[move]) << CELL_BITS * tile;
    }
    return slid;
  }
};

// The states reached so far, in the order in which they were found.
struct Tree {
  vector<State> states;
  vector<uint32_t> parents;
  vector<uint8_t> moves;
  // A hash table of places in `states`, counted from 1.
  vector<uint32_t> slots = vector<uint32_t>(256);
  int shift = 56;
  // The place of the last layer's first state.
  size_t layer = 0;

  explicit Tree(State root) { add(root, 0, 0); }

  size_t width() const { return states.size() - layer; }
  bool may_follow(size_t place, int move) const { return !place || !share_axis(moves[place], move); }

  uint32_t& slot_of(State state) {
    size_t index = state * 0x9e3779b97f4a7c15ULL >> shift;
    while (slots[index] && states[slots[index] - 1] != state) {
      index = (index + 1) & (slots.size() - 1);
    }
    return slots[index];
  }

  // Says whether the state is new.
  bool add(State state, uint32_t parent, int move) {
    uint32_t& slot = slot_of(state);
    if (slot) return false;
    states.push_back(state);
    parents.push_back(parent);
    moves.push_back(move);
    slot = states.size();
    if (states.size() * 2 > slots.size()) {
      slots.assign(slots.size() * 2, 0);
      shift--;
      for (size_t place = 0; place < states.size(); place++) slot_of(states[place]) = place + 1;
    }
    return true;
  }

  string path_to(uint32_t place) const {
    string path;
    for (; place; place = parents[place]) path += LETTERS[moves[place]];
    std::reverse(path.begin(), path.end());
    return path;
  }
};

struct Answer {
  int length;
  string moves;
  size_t states;
};

Answer solved(const string& moves, const Tree& tree) {
  return {int(moves.size()), moves, tree.states.size()};
}

Answer breadth_first(const Puzzle& puzzle, size_t most_states) {
  Tree tree(puzzle.start);
  if (puzzle.start == puzzle.goal) return solved("", tree);
  for (size_t place = 0; place < tree.states.size(); place++) {
    if (tree.states.size() > most_states) return {TOO_LARGE, "", tree.states.size()};
    for (int move = 0; move < 4; move++) {
      if (!tree.may_follow(place, move)) continue;
      State next = puzzle.slide(tree.states[place], move);
      if (tree.add(next, place, move) && next == puzzle.goal) {
        return solved(tree.path_to(tree.states.size() - 1), tree);
      }
    }
  }
  return {UNSOLVABLE, "", tree.states.size()};
}

// Some last moves, with for each tile a superset of the cells from which they may take it home.
struct Suffix {
  string moves;
  std::array<vector<uint16_t>, MOST_TILES> cells;
};

// Puts a move before a suffix, and says whether every tile can still get home.
bool prepend(const Puzzle& puzzle, const Suffix& suffix, int move, Suffix& longer) {
  // For each cell, a bit for each tile that the suffix allows there, and that can come to rest there.
  static vector<uint8_t> allowed(MOST_CELLS), resting(MOST_CELLS);
  static vector<uint16_t> touched;
  const auto &stop = puzzle.stop[move], &back = puzzle.stop[opposite(move)];
  const int stride = puzzle.stride[move];
  for (int tile = 0; tile < puzzle.tiles; tile++) {
    for (int cell : suffix.cells[tile]) {
      allowed[cell] |= 1 << tile;
      touched.push_back(cell);
    }
  }
  int alive = 0;
  for (int cell : touched) {
    if (stop[cell] != cell || resting[cell]) continue;
    // A stack of tiles grows away from the wall.
    for (int tiles = allowed[cell]; tiles; cell -= stride) {
      resting[cell] = tiles;
      alive |= tiles;
      if (back[cell] == cell) break;
      bool are_several = tiles & (tiles - 1);
      tiles = allowed[cell - stride] & (are_several ? ~0 : ~tiles);
    }
  }
  bool is_possible = alive == (1 << puzzle.tiles) - 1;
  if (is_possible) longer = {LETTERS[move] + suffix.moves, {}};
  for (int tile = 0; is_possible && tile < puzzle.tiles; tile++) {
    vector<uint16_t> walls;
    for (int cell : suffix.cells[tile]) {
      if (resting[cell] >> tile & 1) walls.push_back(stop[cell]);
    }
    std::sort(walls.begin(), walls.end());
    walls.erase(std::unique(walls.begin(), walls.end()), walls.end());
    for (int wall : walls) {
      for (int cell = wall; cell != back[wall] - stride; cell -= stride) {
        longer.cells[tile].push_back(cell);
      }
    }
  }
  for (int cell : touched) resting[cell] = allowed[cell] = 0;
  touched.clear();
  return is_possible;
}

// All the suffixes of one length.
struct Suffixes {
  vector<Suffix> all;
  // For each tile and cell, `words` words with a bit for each suffix that allows the tile there.
  vector<uint64_t> bits;
  size_t words = 0, cells;

  explicit Suffixes(const Puzzle& puzzle) : all(1), cells(puzzle.rows * puzzle.cols) {
    for (int tile = 0; tile < puzzle.tiles; tile++) {
      all[0].cells[tile] = {uint16_t(cell_of(puzzle.goal, tile))};
    }
    tabulate(puzzle);
  }

  void tabulate(const Puzzle& puzzle) {
    words = (all.size() + 63) / 64;
    bits.assign(puzzle.tiles * cells * words, 0);
    for (size_t place = 0; place < all.size(); place++) {
      for (int tile = 0; tile < puzzle.tiles; tile++) {
        for (int cell : all[place].cells[tile]) {
          bits[(tile * cells + cell) * words + place / 64] |= 1ULL << place % 64;
        }
      }
    }
  }

  void lengthen(const Puzzle& puzzle) {
    vector<Suffix> longer;
    for (const Suffix& suffix : all) {
      for (int move = 0; move < 4; move++) {
        bool turns = suffix.moves.empty() || !share_axis(move_of(suffix.moves[0]), move);
        Suffix next;
        if (turns && prepend(puzzle, suffix, move, next)) longer.push_back(std::move(next));
      }
    }
    all = std::move(longer);
    tabulate(puzzle);
  }

  // One that takes a state to the goal, or null.
  const Suffix* solving(const Puzzle& puzzle, State state) const {
    for (size_t word = 0; word < words; word++) {
      uint64_t fits = ~0ULL;
      for (int tile = 0; tile < puzzle.tiles && fits; tile++) {
        fits &= bits[(tile * cells + cell_of(state, tile)) * words + word];
      }
      for (; fits; fits &= fits - 1) {
        const Suffix& suffix = all[word * 64 + __builtin_ctzll(fits)];
        State end = state;
        for (char letter : suffix.moves) end = puzzle.slide(end, move_of(letter));
        if (end == puzzle.goal) return &suffix;
      }
    }
    return nullptr;
  }
};

void add_layer(const Puzzle& puzzle, Tree& tree) {
  size_t end = tree.states.size();
  for (size_t place = tree.layer; place < end; place++) {
    for (int move = 0; move < 4; move++) {
      if (tree.may_follow(place, move)) tree.add(puzzle.slide(tree.states[place], move), place, move);
    }
  }
  tree.layer = end;
}

// Each round tries one total length: the last forward layer against every suffix.
Answer by_suffixes(const Puzzle& puzzle, size_t most_states) {
  Tree tree(puzzle.start);
  Suffixes suffixes(puzzle);
  while (tree.width() && !suffixes.all.empty()) {
    if (tree.states.size() > most_states) return {TOO_LARGE, "", tree.states.size()};
    for (size_t place = tree.layer; place < tree.states.size(); place++) {
      if (const Suffix* suffix = suffixes.solving(puzzle, tree.states[place])) {
        return solved(tree.path_to(place) + suffix->moves, tree);
      }
    }
    if (suffixes.all.size() * 64 < tree.width()) {
      suffixes.lengthen(puzzle);
    } else {
      add_layer(puzzle, tree);
    }
  }
  return {UNSOLVABLE, "", tree.states.size()};
}

int main(int argc, char** argv) {
  string mode = argc > 2 ? argv[1] : "";
  if (mode != "bfs" && mode != "suffix") {
    fputs("usage: slider bfs|suffix MAX_STATES FILE...\n", stderr);
    return 2;
  }
  size_t most_states = std::stoull(argv[2]);
  for (int index = 3; index < argc; index++) {
    string path = argv[index];
    Puzzle puzzle(path.c_str());
    Answer answer = (mode == "bfs" ? breadth_first : by_suffixes)(puzzle, most_states);
    string name = path.substr(path.rfind('/') + 1);
    printf("%s,%d,%s,%zu\n", name.c_str(), answer.length, answer.moves.c_str(), answer.states);
  }
}
