package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.Pointer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;

/** A deep tree of dependencies, one of which the JVM has loaded, and an encoding that is a module of the C runtime. */
final class Libxml2 implements Questions {
    interface C {
        void xmlInitParser();

        String zlibVersion();

        Pointer xmlReadMemory(byte[] text, int size, String url, String encoding, int options);

        Pointer xmlXPathNewContext(Pointer document);

        Pointer xmlXPathEval(String expression, Pointer context);

        double xmlXPathCastToNumber(Pointer value);

        void xmlXPathFreeObject(Pointer value);

        void xmlXPathFreeContext(Pointer context);

        void xmlFreeDoc(Pointer document);
    }

    @Override
    public void start(Lease lease, Path scratch) {
        lease.bind(C.class).xmlInitParser();
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        byte[] text = "<r><n k='да'>40</n><n k='нет'>7</n><n k='да'>2</n></r>".getBytes(Charset.forName("KOI8-R"));
        Pointer document = c.xmlReadMemory(text, text.length, "memory", "KOI8-R", 0);
        Pointer context = c.xmlXPathNewContext(document);
        Pointer sum = c.xmlXPathEval("sum(//n[@k='да'])", context);
        List<?> answers = List.of(c.zlibVersion(), (long) c.xmlXPathCastToNumber(sum));
        c.xmlXPathFreeObject(sum);
        c.xmlXPathFreeContext(context);
        c.xmlFreeDoc(document);
        return answers;
    }
}
