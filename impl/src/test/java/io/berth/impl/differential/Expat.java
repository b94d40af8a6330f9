package io.berth.impl.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.api.Lease;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Retained;
import java.util.ArrayList;
import java.util.List;

/** Retained callbacks that take strings, and a struct that is returned by value. */
final class Expat implements Questions {
    interface C {
        interface Start {
            void accept(Pointer unused, String name, Pointer attributes);
        }

        interface End {
            void accept(Pointer unused, String name);
        }

        Version XML_ExpatVersionInfo();

        Pointer XML_ParserCreate(String encoding);

        void XML_SetElementHandler(Pointer parser, @Retained Start start, @Retained End end);

        int XML_Parse(Pointer parser, byte[] text, int length, int last);

        int XML_GetErrorCode(Pointer parser);

        String XML_ErrorString(int code);

        void XML_ParserFree(Pointer parser);
    }

    record Version(int major, int minor, int micro) {}

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        Version version = c.XML_ExpatVersionInfo();
        List<Object> answers =
                new ArrayList<>(List.of(version.major() + "." + version.minor() + "." + version.micro()));
        Pointer parser = c.XML_ParserCreate("UTF-8");
        c.XML_SetElementHandler(
                parser,
                (unused, name, attributes) -> answers.add(name + " " + Questions.text(attributes, 1)),
                (unused, name) -> answers.add("/" + name));
        byte[] text = "<a x='1'><é y='&lt;&#x3b1;'/></b>".getBytes(UTF_8);
        answers.add(c.XML_Parse(parser, text, text.length, 1));
        answers.add(c.XML_ErrorString(c.XML_GetErrorCode(parser)));
        c.XML_ParserFree(parser);
        return answers;
    }
}
