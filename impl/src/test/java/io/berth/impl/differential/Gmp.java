package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.ByReference;
import io.berth.api.bind.CLong;
import io.berth.api.bind.MemoryScope;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.SizeT;
import io.berth.api.bind.Symbol;
import java.util.List;

/** A struct of the caller's that holds the library's pointer, and a variadic function. */
final class Gmp implements Questions {
    interface C {
        @Symbol("__gmpz_init")
        void init(Mpz[] number);

        @Symbol("__gmpz_fac_ui")
        void factorial(Mpz[] result, @CLong long of);

        @Symbol("__gmpz_nextprime")
        void nextPrime(Mpz[] result, @ByReference Mpz after);

        @Symbol("__gmp_snprintf")
        int format(byte[] text, @SizeT long capacity, String format, Object... values);

        @Symbol("__gmpz_clear")
        void clear(Mpz[] number);
    }

    record Mpz(int allocated, int size, @NullAllowed Pointer limbs) {}

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        Mpz[] factorial = new Mpz[1];
        Mpz[] prime = new Mpz[1];
        c.init(factorial);
        c.init(prime);
        c.factorial(factorial, 40);
        c.nextPrime(prime, factorial[0]);
        byte[] text = new byte[128];
        try (MemoryScope scope = lease.openScope()) {
            c.format(text, text.length, "%s %Zd %.2f", "prime", scope.copyOf(prime[0]), 0.125);
        }
        List<?> answers = List.of(Questions.text(text), prime[0].size());
        c.clear(factorial);
        c.clear(prime);
        return answers;
    }
}
