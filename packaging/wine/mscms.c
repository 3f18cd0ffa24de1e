/* Qt finds no screen unless these load, and Wine 8 lacks some. Each answers that there is no colour profile. */
#include <stddef.h>

void *OpenColorProfileW(void) { return NULL; }
void *WcsCreateIccProfile(void) { return NULL; }
int GetColorProfileFromHandle(void) { return 0; }
int CloseColorProfile(void) { return 0; }
