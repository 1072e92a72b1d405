# NVIDIA's wheels in place of a CUDA Toolkit: the NVRTC that a bundle brings, and the headers of the same release.
# It sets the variables that `find_package(CUDAToolkit)` would.
set(CUDAToolkit_FOUND ON)
set(CUDAToolkit_VERSION 13.0.88)
pragmatte_pypi_package(nvrtc NAME nvidia-cuda-nvrtc VERSION ${CUDAToolkit_VERSION}
                       PATTERNS */nvrtc.h */libnvrtc.so.13 */libnvrtc-builtins.so.* */License.txt
                       SHA256 ad9b6d2ead2435f11cbb6868809d2adeeee302e9bb94bcf0539c7a40d80e8575)
pragmatte_pypi_package(runtime NAME nvidia-cuda-runtime VERSION 13.0.96 PATTERNS */include/*
                       SHA256 7f82250d7782aa23b6cfe765ecc7db554bd3c2870c43f3d1821f1d18aebf0548)
set(CUDAToolkit_INCLUDE_DIRS ${nvrtc}/nvidia/cu13/include ${runtime}/nvidia/cu13/include)
set(CUDAToolkit_LIBRARY_DIR ${nvrtc}/nvidia/cu13/lib)
