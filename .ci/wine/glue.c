/* What Rust's standard library expects from MSVC's runtime, and MinGW's runtime lacks. */

const void *type_info_vtable[1] __asm__("\"??_7type_info@@6B@\"");
int _fltused;
__asm__(".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");
