package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.ByReference;
import io.berth.api.bind.CLong;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import java.util.HexFormat;
import java.util.List;

/** A key from a dependency, and a message from a table that the library registers with another. */
final class Krb5 implements Questions {
    interface C {
        int krb5_init_context(Pointer[] context);

        int krb5_c_string_to_key(
                Pointer context, int type, @ByReference Data password, @ByReference Data salt, Key[] key);

        void krb5_free_keyblock_contents(Pointer context, Key[] key);

        int krb5_parse_name(Pointer context, String name, Pointer[] principal);

        String error_message(@CLong long code);

        void krb5_free_context(Pointer context);
    }

    record Data(int magic, int length, String text) {}

    record Key(int magic, int type, int length, @NullAllowed Pointer contents) {}

    private static final int AES_256 = 18;

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        Pointer[] context = new Pointer[1];
        c.krb5_init_context(context);
        Key[] key = new Key[1];
        c.krb5_c_string_to_key(context[0], AES_256, new Data(0, 5, "berth"), new Data(0, 4, "salt"), key);
        byte[] bytes = new byte[key[0].length()];
        key[0].contents().withLength(bytes.length).read(0, bytes);
        c.krb5_free_keyblock_contents(context[0], key);
        String refusal = c.error_message(c.krb5_parse_name(context[0], "a@b@c", new Pointer[1]));
        c.krb5_free_context(context[0]);
        return List.of(refusal, HexFormat.of().formatHex(bytes));
    }
}
