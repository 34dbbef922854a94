// Each tile's trail has a point for every step. A step cuts the trails short, and puts the tiles
// at their ends.

scenes.slider = (stage, { moves }) => {
  const tiles = stage.querySelectorAll(".tiles > g");
  const trails = [...stage.querySelectorAll("polyline")].map((line, index) => ({
    line,
    tile: tiles[index],
    points: line.getAttribute("points").split(" "),
  }));
  return (step) => {
    for (const { line, tile, points } of trails) {
      const passed = points.slice(0, step + 1);
      line.setAttribute("points", passed.join(" "));
      tile.setAttribute("transform", `translate(${passed.at(-1)})`);
    }
    return step ? `After move ${step} of ${moves.length}: ${moves[step - 1]}.` : "The start.";
  };
};
