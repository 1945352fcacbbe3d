// Nine pairs of tips of 10 to 90 degrees, which face each other across y = 0. Every third pair is exactly in line.
Include "triangle.geo";
For n In {0:8}
  half = (n + 1) * 5 * Pi / 180;
  For side In {-1:1:2}
    turn = (n % 3 != 0) * 0.6 * Sin(37 * n * n + side);
    xs() = {3 * n, 3 * n + side * Sin(turn + half), 3 * n + side * Sin(turn - half)};
    ys() = {0.02 * side, side * (0.02 + Cos(turn + half)), side * (0.02 + Cos(turn - half))};
    Call DrawTriangle;
  EndFor
EndFor
Physical Surface("tips") = {triangles()};
