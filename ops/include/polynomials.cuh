// Minimax polynomials, written by tools/fit_polynomials.py. Change that script, not this file.
#pragma once

#include "platform.cuh"

namespace pragmatte::maths {

/// The constant term comes first.
template <class T, class First, class... Rest>
PRAGMATTE_INLINE T polynomial(T x, First first, Rest... rest)
{
    if constexpr (sizeof...(rest) == 0)
        return T(first);
    else
        return scalar::fma(polynomial(x, rest...), x, T(first));
}

struct LowPolynomials {
    /// sin(r) = r + r x P(x), with x = r²; within 2.0e-06 for x from 0 to 0.64.
    static PRAGMATTE_INLINE float sine(float x) { return polynomial(x, -1.66632146e-01f, 8.15834198e-03f); }

    /// cos(r) = 1 + x P(x), with x = r²; within 5.4e-08 for x from 0 to 0.64.
    static PRAGMATTE_INLINE float cosine(float x)
    {
        return polynomial(x, -4.99998719e-01f, 4.16549258e-02f, -1.35805551e-03f);
    }

    /// asin(r) = r + r x P(x), with x = r²; within 1.8e-06 for x from 0 to 0.25.
    static PRAGMATTE_INLINE float arcsine(float x)
    {
        return polynomial(x, 1.66803062e-01f, 7.18766898e-02f, 6.41734675e-02f);
    }

    /// atan(r) = r + r x P(x), with x = r²; within 5.0e-06 for x from 0 to 1.
    static PRAGMATTE_INLINE float arctangent(float x)
    {
        return polynomial(x, -3.33088994e-01f, 1.96183100e-01f, -1.22515015e-01f, 5.87702580e-02f, -1.39551023e-02f);
    }

    /// exp2(x) = 1 + x P(x); within 2.8e-06 for x from -0.5 to 0.5.
    static PRAGMATTE_INLINE float exponential(float x)
    {
        return polynomial(x, 6.93124175e-01f, 2.40240991e-01f, 5.59064262e-02f, 9.58285294e-03f);
    }

    /// log2(1 + x) = x P(x); within 2.1e-06 for x from -0.293 to 0.414.
    static PRAGMATTE_INLINE float logarithm(float x)
    {
        return polynomial(x, 1.44271350e+00f, -7.21131861e-01f, 4.79348004e-01f, -3.67489964e-01f, 3.22154820e-01f,
                          -2.06591830e-01f);
    }

    /// erf(x) = 1 - exp(-x P(x)); within 9.6e-07 for x from 0 to 4.
    static PRAGMATTE_INLINE float error_function(float x)
    {
        return polynomial(x, 1.12838018e+00f, 6.36558473e-01f, 1.03317708e-01f, -2.08413154e-02f, 2.23800470e-03f,
                          -4.55429181e-05f);
    }
};

struct MediumPolynomials {
    /// sin(r) = r + r x P(x), with x = r²; within 5.2e-09 for x from 0 to 0.64.
    static PRAGMATTE_INLINE float sine(float x)
    {
        return polynomial(x, -1.66666538e-01f, 8.33209045e-03f, -1.95052402e-04f);
    }

    /// cos(r) = 1 + x P(x), with x = r²; within 2.6e-09 for x from 0 to 0.64.
    static PRAGMATTE_INLINE float cosine(float x)
    {
        return polynomial(x, -5.00000000e-01f, 4.16666158e-02f, -1.38865097e-03f, 2.43677023e-05f);
    }

    /// asin(r) = r + r x P(x), with x = r²; within 5.9e-09 for x from 0 to 0.25.
    static PRAGMATTE_INLINE float arcsine(float x)
    {
        return polynomial(x, 1.66667536e-01f, 7.49524161e-02f, 4.54770997e-02f, 2.41476055e-02f, 4.22185585e-02f);
    }

    /// atan(r) = r + r x P(x), with x = r²; within 1.8e-08 for x from 0 to 1.
    static PRAGMATTE_INLINE float arctangent(float x)
    {
        return polynomial(x, -3.33331525e-01f, 1.99937731e-01f, -1.42110556e-01f, 1.06660053e-01f, -7.55221620e-02f,
                          4.32118811e-02f, -1.63679421e-02f, 2.92069605e-03f);
    }

    /// exp2(x) = 1 + x P(x); within 2.2e-08 for x from -0.54 to 0.54.
    static PRAGMATTE_INLINE float exponential(float x)
    {
        return polynomial(x, 6.93147242e-01f, 2.40226462e-01f, 5.55030480e-02f, 9.61854961e-03f, 1.34095841e-03f,
                          1.53446832e-04f);
    }

    /// log(1 + x) = x + x² P(x); within 3.5e-08 for x from -0.293 to 0.414.
    static PRAGMATTE_INLINE float logarithm(float x)
    {
        return polynomial(x, -4.99999911e-01f, 3.33339512e-01f, -2.50017554e-01f, 1.99620724e-01f, -1.65705085e-01f,
                          1.49179727e-01f, -1.43075228e-01f, 8.73484910e-02f);
    }

    /// log2((1 + r) / (1 - r)) = (r + r³/3) 2 log2(e) + r x² P(x), with x = r²; within 1.4e-11 for x from 0 to 0.0294.
    static PRAGMATTE_INLINE float logarithm_tail(float x)
    {
        return polynomial(x, 5.77080190e-01f, 4.11848426e-01f, 3.37851197e-01f);
    }

    /// erf(x) = 1 - exp(-x P(x)); within 5.2e-08 for x from 0 to 4.
    static PRAGMATTE_INLINE float error_function(float x)
    {
        return polynomial(x, 1.12837923e+00f, 6.36618614e-01f, 1.02787726e-01f, -1.91987623e-02f, -6.12431759e-05f,
                          1.55493338e-03f, -5.65321243e-04f, 9.72410126e-05f, -6.84076940e-06f);
    }
};

struct HighPolynomials {
    /// sin(r) = r + r x P(x), with x = r²; within 5.9e-12 for x from 0 to 0.64.
    static PRAGMATTE_INLINE double sine(double x)
    {
        return polynomial(x, -1.66666666376630e-01, 8.33332892628839e-03, -1.98391875782926e-04, 2.71691679626816e-06);
    }

    /// cos(r) = 1 + x P(x), with x = r²; within 7.7e-11 for x from 0 to 0.64.
    static PRAGMATTE_INLINE double cosine(double x)
    {
        return polynomial(x, -4.99999996445784e-01, 4.16666148248099e-02, -1.38865100080537e-03, 2.43677015586586e-05);
    }

    /// asin(r) = r + r x P(x), with x = r²; within 1.7e-11 for x from 0 to 0.25.
    static PRAGMATTE_INLINE double arcsine(double x)
    {
        return polynomial(x, 1.66666671898505e-01, 7.49994815566991e-02, 4.46601635177385e-02, 3.01102544365496e-02,
                          2.46183454633569e-02, 7.46919502260503e-03, 3.46928712131866e-02);
    }

    /// atan(r) = r + r x P(x), with x = r²; within 6.3e-11 for x from 0 to 1.
    static PRAGMATTE_INLINE double arctangent(double x)
    {
        return polynomial(x, -3.33333321337540e-01, 1.99999272418322e-01, -1.42841671899033e-01, 1.10945032861777e-01,
                          -8.98543719414899e-02, 7.25943249153805e-02, -5.45158619916367e-02, 3.44757516585106e-02,
                          -1.62993600141821e-02, 4.92631917008882e-03, -6.97950492231514e-04);
    }

    /// exp2(x) = 1 + x P(x); within 4.7e-11 for x from -0.5 to 0.5.
    static PRAGMATTE_INLINE double exponential(double x)
    {
        return polynomial(x, 6.93147180704532e-01, 2.40226510665613e-01, 5.55041036599379e-02, 9.61803813203475e-03,
                          1.33339350536699e-03, 1.54667563218284e-04, 1.51961568821731e-05);
    }

    /// log2((1 + r) / (1 - r)) = r P(x), with x = r²; within 4.2e-12 for x from 0 to 0.0294.
    static PRAGMATTE_INLINE double logarithm(double x)
    {
        return polynomial(x, 2.88539008179008e+00, 9.61796673350204e-01, 5.77083583256876e-01, 4.11672827112293e-01,
                          3.40728009377745e-01);
    }

    /// erf(x) = 1 - exp(-x P(x)); within 2.2e-10 for x from 0 to 4.
    static PRAGMATTE_INLINE double error_function(double x)
    {
        return polynomial(x, 1.12837916684284e+00, 6.36619807659879e-01, 1.02771811949113e-01, -1.91216854783708e-02,
                          -2.38322144706499e-04, 1.76865165856674e-03, -7.02089723815526e-04, 1.37290253744289e-04,
                          -6.64877798526604e-06, -3.11861350429403e-06, 6.92302996037663e-07, -4.64547971813498e-08);
    }
};

} // namespace pragmatte::maths
