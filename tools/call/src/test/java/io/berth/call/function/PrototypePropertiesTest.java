package io.berth.call.function;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PrototypePropertiesTest {
    private static final Map<String, Scalar> SPELLINGS = Map.of(
            "unsigned char", Scalar.UINT8,
            "signed short int", Scalar.INT16,
            "int", Scalar.INT32,
            "unsigned", Scalar.UINT32,
            "long int", Scalar.LONG,
            "unsigned long long int", Scalar.UINT64,
            "size_t", Scalar.UINT64,
            "int8_t", Scalar.INT8,
            "bool", Scalar.BOOL,
            "double", Scalar.DOUBLE);

    record Parameter(String text, CType type) {}

    @Property(seed = "1", tries = 300)
    void wordOrderSpacingAndNamesDoNotChangeTheTypes(@ForAll("parameters") List<Parameter> parameters) {
        Prototype prototype = PrototypeParser.parse(declare(parameters));

        assertThat(prototype.parameters())
                .isEqualTo(parameters.stream().map(Parameter::type).toList());
        assertThat(CallInterface.of(prototype).getDeclaredMethods()[0].getParameterCount())
                .isEqualTo(parameters.size());
    }

    @Property(seed = "2", tries = 1000)
    void damagedPrototypeIsReadOrRefusedWithAMessage(
            @ForAll("parameters") List<Parameter> parameters, @ForAll("debris") String debris, @ForAll Random random) {
        StringBuilder text = new StringBuilder(declare(parameters));
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(6), debris);

        Prototype prototype;
        try {
            prototype = PrototypeParser.parse(text.toString());
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageStartingWith("bad prototype: ");
            return;
        }
        assertThat(text).contains(prototype.name());
        assertThat(CallInterface.of(prototype).getDeclaredMethods()).hasSize(1);
    }

    @Property(seed = "3", tries = 500)
    void printedRealsReadBackExactly(@ForAll Random random) {
        double wide = Double.longBitsToDouble(random.nextLong());
        Float narrow = Float.intBitsToFloat(random.nextInt());

        assertThat(Literals.parse(Scalar.DOUBLE, Literals.print(Scalar.DOUBLE, wide)))
                .isEqualTo(wide);
        assertThat(Literals.parse(Scalar.FLOAT, Literals.print(Scalar.FLOAT, narrow)))
                .isEqualTo(narrow);
    }

    @Property(seed = "4", tries = 300)
    void unsignedIntegersPrintAsTheyWereWritten(@ForAll long bits) {
        String text = Long.toUnsignedString(bits);

        assertThat(Literals.parse(Scalar.UINT64, text)).isEqualTo(bits);
        assertThat(Literals.print(Scalar.UINT64, bits)).isEqualTo(text);
    }

    @Provide
    Arbitrary<List<Parameter>> parameters() {
        return Combinators.combine(
                        Arbitraries.of(SPELLINGS.keySet().stream().sorted().toList()),
                        Arbitraries.of(true, false),
                        Arbitraries.of("", " x", "*", " * n_2", " v[]", "[3]"),
                        Arbitraries.of(" ", "\t", "\n  "),
                        Arbitraries.longs())
                .as(PrototypePropertiesTest::parameter)
                .list()
                .ofMaxSize(8);
    }

    @Provide
    Arbitrary<String> debris() {
        return Arbitraries.oneOf(
                Arbitraries.of("", "(", ")", ",", "*", "[", "]", "...", ";", " void ", " enum ", " const ", " long "),
                Arbitraries.strings().all().ofMaxLength(4));
    }

    private static Parameter parameter(String spelling, boolean constant, String declarator, String space, long order) {
        List<String> words = new ArrayList<>(List.of(spelling.split(" ", -1)));
        if (constant) {
            words.add("const");
        }
        Collections.shuffle(words, new Random(order));
        Scalar scalar = SPELLINGS.get(spelling);
        boolean pointer = declarator.contains("*") || declarator.contains("[");
        return new Parameter(
                String.join(space, words) + declarator, pointer ? new CType.ArrayOf(scalar, constant) : scalar);
    }

    private static String declare(List<Parameter> parameters) {
        return "int f("
                + String.join(",", parameters.stream().map(Parameter::text).toList()) + ")";
    }
}
