// 100 triangles. Sines of large arguments stand in for random turns and shapes.
Include "triangle.geo";
For n In {0:99}
  For corner In {0:2}
    angle = 3 * Sin(37 * n * n) + 2.1 * corner + 0.4 * Sin(53 * n * n + 11 * corner);
    xs(corner) = 1.25 * (n % 10 - 4.5) + 0.6 * Cos(angle);
    ys(corner) = 1.25 * (Floor(n / 10) - 4.5) + 0.6 * Sin(angle);
  EndFor
  Call DrawTriangle;
EndFor
Physical Surface("heap") = {triangles()};
