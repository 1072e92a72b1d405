// The menu of an `int filter` parameter that is passed on to `resample`.
#pragma parmhelp filter "Keys, Simon, Rifman and Lanczos sharpen, and can ring; Mitchell and Parzen soften."
#pragma choice   filter impulse Impulse bilinear Bilinear box Box lanczos4 Lanczos4 lanczos6 Lanczos6 cubic Cubic
#pragma choice   filter keys Keys simon Simon rifman Rifman mitchell Mitchell parzen Parzen
