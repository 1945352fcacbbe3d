// Two discs of radius 1, with unlike meshes that are fine where they meet.
SetFactory("OpenCASCADE");
Disk(1) = {-1.001, 0, 0, 1};
Disk(2) = {1.001, 0, 0, 1};
Physical Surface("left") = {1};
Physical Surface("right") = {2};

Field[1] = MathEval;
Field[1].F = "0.015 + 0.06 * Sqrt(x * x + y * y)";
Background Field = 1;
Mesh.CharacteristicLengthExtendFromBoundary = 0;
