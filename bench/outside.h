/* Put in front of stencils/heat.c when the benchmarks build it a second time, as a user would. Only the
 * linker sees the new name, so both compilers read the very text that the library's copy comes from. */
#pragma redefine_extname tufa_heat bench_outside_heat
