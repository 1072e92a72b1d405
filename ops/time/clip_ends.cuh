// How many frames the input has before and after this one, from the parameter `float2 input_ranges`, which the host
// fills. Between two frames it is the nearer that counts, as a Read shows that. A still has no range, and neither end
// is near. Beyond the range the input decides what shows.
#pragma hint   input_ranges hidden
#pragma derive shown_frame = floor(frame + 0.5)
#pragma derive is_in_clip = shown_frame >= input_ranges.x && shown_frame <= input_ranges.y
#pragma derive frames_before = is_in_clip ? floor(shown_frame - input_ranges.x) : 1e6
#pragma derive frames_after = is_in_clip ? floor(input_ranges.y - shown_frame) : 1e6
