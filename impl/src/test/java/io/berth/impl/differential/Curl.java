package io.berth.impl.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.api.Lease;
import io.berth.api.bind.CLong;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Retained;
import io.berth.api.bind.SizeT;
import io.berth.api.bind.Symbol;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The versions of its dependencies, of which the JVM has another zlib, and a file that it reads into a callback. It writes
 * its version into a static buffer, so one thread asks at a time. */
final class Curl implements Questions {
    interface C {
        interface Writer {
            @SizeT
            long write(Pointer data, @SizeT long size, @SizeT long count, Pointer unused);
        }

        int curl_global_init(@CLong long flags);

        String curl_version();

        Pointer curl_easy_init();

        int curl_easy_setopt(Pointer curl, int option, Object... value);
        /** A callback cannot be a variadic value. Linux passes a pointer in the same register either way. */
        @Symbol("curl_easy_setopt")
        int setCallback(Pointer curl, int option, @Retained Writer writer);

        int curl_easy_perform(Pointer curl);

        void curl_easy_cleanup(Pointer curl);
    }

    private static final int ALL = 3;
    private static final int URL = 10_002;
    private static final int RANGE = 10_007;
    private static final int WRITE_FUNCTION = 20_011;

    private volatile Path source;

    @Override
    public void start(Lease lease, Path scratch) {
        source = scratch.resolve("curl.c");
        lease.bind(C.class).curl_global_init(ALL);
    }

    @Override
    public synchronized List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        List<Object> answers = new ArrayList<>(List.of(c.curl_version()));
        Pointer curl = c.curl_easy_init();
        c.curl_easy_setopt(curl, URL, source.toUri().toString());
        c.curl_easy_setopt(curl, RANGE, "3-20");
        c.setCallback(curl, WRITE_FUNCTION, (data, size, count, unused) -> {
            byte[] bytes = new byte[(int) count];
            data.withLength(count).read(0, bytes);
            answers.add(new String(bytes, UTF_8));
            return count;
        });
        answers.add(c.curl_easy_perform(curl));
        c.curl_easy_cleanup(curl);
        return answers;
    }
}
