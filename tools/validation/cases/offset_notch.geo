// A beam of 228.6 x 76.2 mm, with a notch halfway between its middle and its left support. In meters.
SetFactory("OpenCASCADE");
notch = -0.0508;

Point(1) = {-0.1143, 0, 0};
Point(2) = {-0.1016, 0, 0};
Point(3) = {notch - 0.001, 0, 0};
Point(4) = {notch, 0.019, 0};
Point(5) = {notch + 0.001, 0, 0};
Point(6) = {0.1016, 0, 0};
Point(7) = {0.1143, 0, 0};
Point(8) = {0.1143, 0.0762, 0};
Point(9) = {0, 0.0762, 0};
Point(10) = {-0.1143, 0.0762, 0};

For i In {1:10}
  Line(i) = {i, i % 10 + 1};
EndFor
Curve Loop(1) = {1:10};
Plane Surface(1) = {1};
