// Rust's standard library takes its random numbers from bcryptprimitives.dll, which Wine 8.0 lacks.
int __stdcall SystemFunction036(void *buffer, unsigned long length);

__declspec(dllexport) int __stdcall ProcessPrng(void *buffer, unsigned long long length) {
  return SystemFunction036(buffer, (unsigned long)length) & 1;
}
