package io.berth.generator;

import io.berth.api.op.Argument;
import io.berth.api.op.Attribute;
import io.berth.api.op.Attribute.Kind;
import io.berth.api.op.Catalogue;
import io.berth.api.op.OpSpec;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Short ways to write a catalogue. */
final class Specs {
    static final Generator.Options ALL = new Generator.Options("demo.ops", null, List.of(), List.of());

    private Specs() {}

    static Catalogue catalogue(OpSpec... ops) {
        return new Catalogue("demo", "berth", "1.0", 1, List.of(), List.of(ops));
    }

    /** Returns an op from one tensor to another, with an option. */
    static OpSpec op(String name) {
        return op(name, List.of(tensor("x")), List.of(tensor("y")), optional("scale", Kind.FLOAT, 1.0));
    }

    static OpSpec op(String name, List<Argument> inputs, List<Argument> outputs, Attribute... attributes) {
        return new OpSpec(name, "", inputs, outputs, List.of(attributes), null, null);
    }

    static Argument tensor(String name) {
        return new Argument(name, "", null, null, false, null, null);
    }

    static Argument list(String name, String typeAttribute, String countAttribute) {
        return new Argument(name, "", null, typeAttribute, true, countAttribute, null);
    }

    static Attribute required(String name, Kind kind, boolean list) {
        return new Attribute(name, "", kind, list, true, null, List.of(), null);
    }

    static Attribute optional(String name, Kind kind, Object value) {
        return new Attribute(name, "", kind, value instanceof List, false, value, List.of(), null);
    }

    static <T> List<T> many(int count, IntFunction<T> maker) {
        return IntStream.range(0, count).mapToObj(maker).toList();
    }
}
