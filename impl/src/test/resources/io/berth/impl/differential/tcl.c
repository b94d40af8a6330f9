/* Asks what Tcl.java asks. */
#include <stdio.h>
#include <tcl8.6/tcl.h>

int main(void) {
    Tcl_FindExecutable(NULL);
    Tcl_Interp *tcl = Tcl_CreateInterp();
    if (Tcl_Init(tcl) != TCL_OK) return 1;
    const char *code[] = {"info patchlevel", "binary encode hex [zlib deflate [encoding convertto koi8-r да]]",
                          "exec echo child", "after 0 {set done 1}; vwait done; set done"};
    for (int i = 0; i < 4; i++) {
        if (Tcl_Eval(tcl, code[i]) != TCL_OK) return 1;
        puts(Tcl_GetStringResult(tcl));
    }
}
