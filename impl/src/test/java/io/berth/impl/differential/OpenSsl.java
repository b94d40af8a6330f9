package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.SizeT;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Digests of the legacy provider, a module that links back to the library. */
final class OpenSsl implements Questions {
    interface C {
        String OpenSSL_version(int what);

        Pointer OSSL_PROVIDER_load(@NullAllowed Pointer context, String name);

        Pointer EVP_MD_fetch(@NullAllowed Pointer context, String algorithm, @NullAllowed String properties);

        Pointer EVP_MD_get0_provider(Pointer digest);

        String OSSL_PROVIDER_get0_name(Pointer provider);

        int EVP_Digest(
                String data, @SizeT long size, byte[] out, int[] length, Pointer digest, @NullAllowed Pointer engine);

        void EVP_MD_free(Pointer digest);
    }

    @Override
    public void start(Lease lease, Path scratch) {
        C c = lease.bind(C.class);
        c.OSSL_PROVIDER_load(null, "legacy");
        c.OSSL_PROVIDER_load(null, "default");
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        List<Object> answers = new ArrayList<>(List.of(c.OpenSSL_version(0)));
        for (String algorithm : List.of("MD4", "WHIRLPOOL", "SHA256")) {
            Pointer digest = c.EVP_MD_fetch(null, algorithm, null);
            byte[] out = new byte[64];
            int[] length = new int[1];
            c.EVP_Digest("berth", 5, out, length, digest, null);
            answers.add(c.OSSL_PROVIDER_get0_name(c.EVP_MD_get0_provider(digest)) + " "
                    + HexFormat.of().formatHex(out, 0, length[0]));
            c.EVP_MD_free(digest);
        }
        return answers;
    }
}
