package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.MemoryScope;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Retained;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** An interpreter that loads compiled modules, which take the library's symbols from the global scope. */
final class Perl implements Questions {
    interface C {
        interface Initialiser {
            void run(Pointer perl);
        }

        interface Subroutine {
            void run(Pointer perl, Pointer code);
        }

        void Perl_sys_init3(int[] count, Pointer[] arguments, Pointer[] environment);

        Pointer perl_alloc();

        void perl_construct(Pointer perl);

        int perl_parse(
                Pointer perl, Initialiser initialiser, int count, Pointer arguments, @NullAllowed Pointer environment);

        Pointer Perl_newXS(Pointer perl, String name, @Retained Subroutine subroutine, Pointer file);

        void boot_DynaLoader(Pointer perl, Pointer code);

        Pointer Perl_eval_pv(Pointer perl, String code, int dieOnError);

        String Perl_sv_2pv_flags(Pointer perl, Pointer value, @NullAllowed Pointer length, int flags);

        int perl_destruct(Pointer perl);

        void perl_free(Pointer perl);
    }

    @Override
    public void start(Lease lease, Path scratch) {
        lease.bind(C.class).Perl_sys_init3(new int[1], new Pointer[1], new Pointer[1]);
    }

    @Override
    public synchronized List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        try (MemoryScope scope = lease.openScope()) {
            Pointer arguments = scope.allocate(3L * Pointer.BYTES);
            arguments.set(0, scope.copyOf("perl"));
            arguments.set(Pointer.BYTES, scope.copyOf("-e0"));
            Pointer file = scope.copyOf("embedded");
            Pointer perl = c.perl_alloc();
            c.perl_construct(perl);
            c.perl_parse(
                    perl,
                    self -> c.Perl_newXS(self, "DynaLoader::boot_DynaLoader", c::boot_DynaLoader, file),
                    2,
                    arguments,
                    null);
            List<String> answers = Stream.of(
                            "qq($^V)",
                            "use List::Util 'sum'; sum(1 .. 100)",
                            "use Digest::MD5 'md5_hex'; md5_hex('berth')")
                    .map(code -> c.Perl_sv_2pv_flags(perl, c.Perl_eval_pv(perl, code, 0), null, 0))
                    .toList();
            c.perl_destruct(perl);
            c.perl_free(perl);
            return answers;
        }
    }
}
