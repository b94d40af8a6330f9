package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.SizeT;
import java.util.List;

/** Code that the library compiles at run time. */
final class Pcre2 implements Questions {
    interface C {
        int pcre2_config_8(int what, byte[] value);

        Pointer pcre2_compile_8(
                String pattern,
                @SizeT long length,
                int options,
                int[] error,
                long[] offset,
                @NullAllowed Pointer context);

        int pcre2_jit_compile_8(Pointer code, int options);

        Pointer pcre2_match_data_create_8(int pairs, @NullAllowed Pointer context);

        int pcre2_match_8(
                Pointer code,
                String text,
                @SizeT long length,
                @SizeT long start,
                int options,
                Pointer match,
                @NullAllowed Pointer context);

        Pointer pcre2_get_ovector_pointer_8(Pointer match);

        void pcre2_match_data_free_8(Pointer match);

        void pcre2_code_free_8(Pointer code);
    }

    private static final int VERSION = 11;
    private static final int UTF = 0x80000;
    private static final int JIT_COMPLETE = 1;
    private static final long TO_THE_ZERO = -1;

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        byte[] version = new byte[64];
        c.pcre2_config_8(VERSION, version);
        Pointer code = c.pcre2_compile_8("(\\p{Greek}+)-\\d{2}", TO_THE_ZERO, UTF, new int[1], new long[1], null);
        Pointer match = c.pcre2_match_data_create_8(2, null);
        List<?> answers = List.of(
                Questions.text(version),
                c.pcre2_jit_compile_8(code, JIT_COMPLETE),
                c.pcre2_match_8(code, "α-1 βγδ-42", TO_THE_ZERO, 0, 0, match, null),
                c.pcre2_get_ovector_pointer_8(match).withLength(32).get(24, long.class));
        c.pcre2_match_data_free_8(match);
        c.pcre2_code_free_8(code);
        return answers;
    }
}
