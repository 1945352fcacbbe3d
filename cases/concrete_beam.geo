// A beam of 175 x 50 mm, with a slot of 2 x 25 mm in its middle. In meters.
// The mesh is fine where the crack may run, and coarse elsewhere.
fine = 2e-3;
coarse = 8e-3;

Point(1) = {-0.0875, 0, 0, coarse};
Point(2) = {-0.0625, 0, 0, coarse};
Point(3) = {-0.001, 0, 0, coarse};
Point(4) = {-0.001, 0.023, 0, fine};
Point(5) = {0, 0.025, 0, fine};
Point(6) = {0.001, 0.023, 0, fine};
Point(7) = {0.001, 0, 0, coarse};
Point(8) = {0.0625, 0, 0, coarse};
Point(9) = {0.0875, 0, 0, coarse};
Point(10) = {0.0875, 0.05, 0, coarse};
Point(11) = {0, 0.05, 0, fine};
Point(12) = {-0.0875, 0.05, 0, coarse};

For i In {1:12}
  Line(i) = {i, i % 12 + 1};
EndFor
Curve Loop(1) = {1:12};
Plane Surface(1) = {1};

Line(13) = {5, 11};
Curve{13} In Surface{1};
Physical Surface("concrete") = {1};
Physical Curve("ligament") = {13};
