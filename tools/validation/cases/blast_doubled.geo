// The built-in blast with a further rim, out to twice the radius. The mesh inside stays the same.
Include "../../../cases/blast.geo";

Circle(4) = {0, 0, 0, 2.4};
Curve Loop(14) = {4};
Curve Loop(13) = {3};
Plane Surface(3) = {14, 13};
Physical Surface("rim") += {3};
