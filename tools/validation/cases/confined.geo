// A specimen of 50 x 100 mm, in meters.
SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 0.05, 0.1};

Physical Curve("right") = {2};
Physical Curve("left") = {4};
Physical Surface("rock") = {1};
