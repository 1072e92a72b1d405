#pragma opname     match_grade
#pragma oplabel    "MatchGrade"
#pragma help       "Gives each channel the mean and the contrast (the standard deviation) of the reference's."
#pragma inputlabel 1 "Source"
#pragma inputlabel 2 "Reference"
#pragma channels   rgb
#pragma stage      own = statistics(source)
#pragma stage      wanted = statistics(reference)
#pragma floatmode  fast

#pragma label    mean "Mean"
#pragma parmhelp mean "How far the mean moves to the reference's."
#pragma range    mean 0 1
#pragma label    contrast "Contrast"
#pragma parmhelp contrast "How far the contrast moves to the reference's."
#pragma range    contrast 0 1

__device__ float4 match_grade(float4 source, Image reference, Stats own, Stats wanted, float mean = 1,
                              float contrast = 1)
{
    const float4 gain = select(own.deviation > 0, lerp(1, wanted.deviation / own.deviation, contrast), 1);
    return select(wanted.count > 0, (source - own.mean) * gain + lerp(own.mean, wanted.mean, mean), source);
}
