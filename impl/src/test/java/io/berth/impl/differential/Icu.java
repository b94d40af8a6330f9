package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Symbol;
import java.util.ArrayList;
import java.util.List;

/** C++ on a newer C++ runtime than the JVM's, with its data in a dependency. */
final class Icu implements Questions {
    interface C {
        @Symbol("u_getVersion_78")
        void version(byte[] parts);

        @Symbol("ucol_open_78")
        Pointer openCollator(String locale, int[] status);

        @Symbol("ucol_strcollUTF8_78")
        int compare(Pointer collator, String a, int lengthOfA, String b, int lengthOfB, int[] status);

        @Symbol("ucol_close_78")
        void close(Pointer collator);
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        byte[] version = new byte[4];
        c.version(version);
        List<Object> answers = new ArrayList<>(List.of(version[0] + "." + version[1]));
        for (String locale : List.of("de", "sv")) {
            int[] status = new int[1];
            Pointer collator = c.openCollator(locale, status);
            answers.add(c.compare(collator, "ö", -1, "z", -1, status));
            c.close(collator);
        }
        return answers;
    }
}
