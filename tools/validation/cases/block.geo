// Draws the body `name`: a rectangle at (x, y) of `width` by `height`, in `across` by `up` cells.
Macro DrawBlock
  s = news;
  Rectangle(s) = {x, y, 0, width, height};
  sides() = Boundary{Surface{s};};
  Transfinite Curve{sides(0), sides(2)} = across + 1;
  Transfinite Curve{sides(1), sides(3)} = up + 1;
  Transfinite Surface{s} Alternate;
  Physical Surface(Str(name)) = {s};
Return
