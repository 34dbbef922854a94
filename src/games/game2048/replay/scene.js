// A board is its cells' exponents, row by row. The data has the first board, a letter for each move, and a
// digit in base 32 for each spawn: its cell, plus 16 for a 4.

scenes.game2048 = (stage, { start, cols, moves, spawns }) => {
  const rows = start.length / cols;
  const ARROWS = { U: "↑", D: "↓", L: "←", R: "→" };
  // The cell that is `depth` steps from the wall, in one of the lines that slide.
  const CELLS = {
    U: (line, depth) => cols * depth + line,
    D: (line, depth) => cols * (rows - 1 - depth) + line,
    L: (line, depth) => cols * line + depth,
    R: (line, depth) => cols * line + cols - 1 - depth,
  };

  function play({ board, score }, move, spawn) {
    const next = new Uint8Array(start.length);
    const [lines, length] = "UD".includes(move) ? [cols, rows] : [rows, cols];
    for (let line = 0; line < lines; line++) {
      const tiles = Array.from({ length }, (_, depth) => board[CELLS[move](line, depth)]).filter(Boolean);
      for (let depth = 0; tiles.length > 0; depth++) {
        let tile = tiles.shift();
        if (tiles[0] === tile) {
          tile = tiles.shift() + 1;
          score += 2 ** tile;
        }
        next[CELLS[move](line, depth)] = tile;
      }
    }
    next[spawn % 16] = spawn < 16 ? 1 : 2;
    return { board: next, score, newest: spawn % 16 };
  }

  const steps = [{ board: start, score: 0 }];
  for (let step = 0; step < moves.length; step++) {
    steps.push(play(steps[step], moves[step], parseInt(spawns[step], 32)));
  }
  const cells = stage.querySelectorAll("b");
  return (step) => {
    const { board, score, newest } = steps[step];
    cells.forEach((cell, index) => {
      cell.dataset.power = board[index];
      cell.textContent = board[index] ? 2 ** board[index] : "";
      cell.classList.toggle("newest", index === newest);
    });
    const move = moves[step];
    const status = move ? `Move ${step + 1} of ${moves.length}: ${move} ${ARROWS[move]} is played here` : "The end";
    return `${status}. Score: ${score.toLocaleString("en")}`;
  };
};
