package io.berth.bench.whole;

import java.security.MessageDigest;
import java.security.MessageDigestSpi;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** A SHA-256 that counts the inputs which start as a library does. */
final class HashCounter extends Provider {
    private static final byte[] ELF = {0x7f, 'E', 'L', 'F'};

    private final AtomicInteger libraries = new AtomicInteger();

    HashCounter() {
        super("HashCounter", "1", "Counts the libraries that are hashed");
        putService(new Service(this, "MessageDigest", "SHA-256", Counting.class.getName(), null, null) {
            @Override
            public Object newInstance(Object unused) throws NoSuchAlgorithmException {
                return new Counting(MessageDigest.getInstance("SHA-256", Security.getProvider("SUN")));
            }
        });
    }

    int librariesHashed() {
        return libraries.get();
    }

    private final class Counting extends MessageDigestSpi {
        private final MessageDigest real;

        Counting(MessageDigest real) {
            this.real = real;
        }

        @Override
        protected void engineUpdate(byte input) {
            real.update(input);
        }

        @Override
        protected void engineUpdate(byte[] input, int offset, int length) {
            if (length >= ELF.length && Arrays.equals(input, offset, offset + ELF.length, ELF, 0, ELF.length)) {
                libraries.incrementAndGet();
            }
            real.update(input, offset, length);
        }

        @Override
        protected byte[] engineDigest() {
            return real.digest();
        }

        @Override
        protected void engineReset() {
            real.reset();
        }
    }
}
