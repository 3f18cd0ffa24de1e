/* Rust's standard library takes its random numbers from this function of Windows 10, which Wine 8 lacks. */
#include <windows.h>

#include <ntsecapi.h>

BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T size) { return RtlGenRandom(buffer, (ULONG)size); }
