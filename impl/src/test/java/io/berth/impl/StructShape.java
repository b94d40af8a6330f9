package io.berth.impl;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A random struct, written out in C and in Java with the same values. */
record StructShape(String name, List<Field> fields) {
    /** A field is a scalar or a nested struct, and an array of those if it has a length. */
    record Field(String name, int scalar, StructShape nested, int length) {}

    private static final List<String> JAVA = List.of("byte", "short", "int", "long", "float", "double", "boolean");
    private static final List<String> C = List.of("int8_t", "int16_t", "int32_t", "int64_t", "float", "double", "bool");

    static StructShape random(String name, Random random, int depth) {
        List<Field> fields = new ArrayList<>();
        // Small ones most often: up to 16 bytes they travel in registers, by rules that depend on the fields.
        for (int i = 0, count = 1 + random.nextInt(random.nextBoolean() ? 2 : 6); i < count; i++) {
            StructShape nested = depth > 0 && random.nextInt(4) == 0 ? random(name + "_" + i, random, depth - 1) : null;
            fields.add(new Field(
                    "f" + i, random.nextInt(JAVA.size()), nested, random.nextInt(4) == 0 ? 1 + random.nextInt(3) : 0));
        }
        return new StructShape(name, fields);
    }

    String definitionInC() {
        return fields.stream()
                        .filter(field -> field.nested() != null)
                        .map(field -> field.nested().definitionInC())
                        .collect(Collectors.joining())
                + fields.stream()
                        .map(field -> (field.nested() != null ? field.nested().name() : C.get(field.scalar())) + " "
                                + field.name() + (field.length() > 0 ? "[" + field.length() + "];" : ";"))
                        .collect(Collectors.joining(" ", "typedef struct { ", " } " + name + ";\n"));
    }

    String definitionInJava() {
        return fields.stream()
                        .filter(field -> field.nested() != null)
                        .map(field -> field.nested().definitionInJava())
                        .collect(Collectors.joining())
                + fields.stream()
                        .map(field -> field.length() > 0
                                ? "@Length(" + field.length() + ") " + javaType(field) + "[] " + field.name()
                                : javaType(field) + " " + field.name())
                        .collect(Collectors.joining(", ", "record " + name + "(", ") {}\n"));
    }

    private static String javaType(Field field) {
        return field.nested() != null ? field.nested().name() : JAVA.get(field.scalar());
    }

    /** Returns an expression or initializer. Generators with one seed give the same values in both languages. */
    String value(boolean java, Random random) {
        return fields.stream()
                .map(field -> field.length() == 0
                        ? element(field, java, random)
                        : IntStream.range(0, field.length())
                                .mapToObj(i -> element(field, java, random))
                                .collect(Collectors.joining(", ", java ? "new " + javaType(field) + "[] {" : "{", "}")))
                .collect(Collectors.joining(", ", java ? "new " + name + "(" : "{", java ? ")" : "}"));
    }

    private static String element(Field field, boolean java, Random random) {
        if (field.nested() != null) {
            return field.nested().value(java, random);
        }
        long bits = random.nextLong() / 2;
        return switch (JAVA.get(field.scalar())) {
            case "byte" -> (java ? "(byte) " : "") + (byte) bits;
            case "short" -> (java ? "(short) " : "") + (short) bits;
            case "int" -> Integer.toString((int) bits / 2);
            case "long" -> bits + "L";
            case "float" -> (short) bits + ".5f";
            case "double" -> (int) bits + ".25";
            default -> Boolean.toString(bits < 0);
        };
    }

    /** Returns a C condition that two such structs are equal in every scalar. */
    String equalInC(String left, String right) {
        List<String> conditions = new ArrayList<>();
        for (Field field : fields) {
            for (int i = 0; i < Math.max(1, field.length()); i++) {
                String member = "." + field.name() + (field.length() > 0 ? "[" + i + "]" : "");
                conditions.add(
                        field.nested() != null
                                ? field.nested().equalInC(left + member, right + member)
                                : left + member + " == " + right + member);
            }
        }
        return String.join(" && ", conditions);
    }
}
