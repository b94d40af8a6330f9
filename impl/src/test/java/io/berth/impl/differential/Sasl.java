package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The mechanisms that it finds by opening every module in a directory. */
final class Sasl implements Questions {
    interface C {
        int sasl_client_init(@NullAllowed Pointer callbacks);

        void sasl_version(@NullAllowed Pointer implementation, int[] version);

        Pointer sasl_global_listmech();
    }

    @Override
    public void start(Lease lease, Path scratch) {
        lease.bind(C.class).sasl_client_init(null);
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        int[] version = new int[1];
        c.sasl_version(null, version);
        List<Object> answers = new ArrayList<>(List.of(Integer.toHexString(version[0])));
        Pointer names = c.sasl_global_listmech();
        for (int i = 0; Questions.text(names, i) != null; i++) {
            answers.add(Questions.text(names, i));
        }
        return answers;
    }
}
