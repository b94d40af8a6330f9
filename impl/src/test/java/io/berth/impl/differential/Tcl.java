package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An interpreter that is bound to its thread, reads its own scripts and encodings, and starts a child process. */
final class Tcl implements Questions {
    interface C {
        void Tcl_FindExecutable(@NullAllowed String program);

        Pointer Tcl_CreateInterp();

        int Tcl_Init(Pointer tcl);

        int Tcl_Eval(Pointer tcl, String code);

        String Tcl_GetStringResult(Pointer tcl);

        void Tcl_DeleteInterp(Pointer tcl);
    }

    @Override
    public void start(Lease lease, Path scratch) {
        lease.bind(C.class).Tcl_FindExecutable(null);
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        Pointer tcl = c.Tcl_CreateInterp();
        c.Tcl_Init(tcl);
        List<String> answers = new ArrayList<>();
        for (String code : List.of(
                "info patchlevel",
                "binary encode hex [zlib deflate [encoding convertto koi8-r да]]",
                "exec echo child",
                "after 0 {set done 1}; vwait done; set done")) {
            c.Tcl_Eval(tcl, code);
            answers.add(c.Tcl_GetStringResult(tcl));
        }
        c.Tcl_DeleteInterp(tcl);
        return answers;
    }
}
