// Draws a body of one element, with its corners at xs() and ys(), and adds it to `triangles`.
Macro DrawTriangle
  p = newp;
  c = newc;
  For k In {0:2}
    Point(p + k) = {xs(k), ys(k), 0, 100};
  EndFor
  For k In {0:2}
    Line(c + k) = {p + k, p + (k + 1) % 3};
  EndFor
  loop = newll;
  Curve Loop(loop) = {c:c + 2};
  s = news;
  Plane Surface(s) = {loop};
  Transfinite Curve{c:c + 2} = 2;
  Transfinite Surface{s};
  triangles() += {s};
Return
Geometry.AutoCoherence = 0;
triangles() = {};
