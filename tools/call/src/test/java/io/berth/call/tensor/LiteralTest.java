package io.berth.call.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.berth.api.op.DataType;
import io.berth.call.text.JsonStrings;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LiteralTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -7                      | null WHOLE [] [-7]
            [[1,2],[3,4.5]]         | null REAL [2, 2] [1, 2, 3, 4.5]
            ` [ [1 ,2,] ,\t[3,4] ]` | null WHOLE [2, 2] [1, 2, 3, 4]
            [NaN,-Infinity,inf]     | null REAL [3] [NaN, -Infinity, inf]
            [True,false]            | null BOOL [2] [True, false]
            ["NaN",'a,]\\u00e9']    | null STRING [2] [NaN, a,]é]
            [[],[]]                 | null EMPTY [2, 0] []
            Float64: [1]            | float64 WHOLE [1] [1]
            int8[0,3]:[]            | int8 EMPTY [0, 3] []
            int8[2,1]:[1,2]         | int8 WHOLE [2, 1] [1, 2]
            int8[2,1]:[[1],[2]]     | int8 WHOLE [2, 1] [1, 2]
            int8[2,0,3]:[[],[]]     | int8 EMPTY [2, 0, 3] []
            complex64[1,1]:[[1,2]]  | complex64 WHOLE [1, 1, 2] [1, 2]
            """)
    void readsWhatJsonAndPythonWrite(String text, String expected) {
        Literal literal = Literal.parse(text);

        assertThat(literal.type() + " " + literal.kind() + " " + literal.shape() + " " + literal.values())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [[1,2],[3]]    | is ragged
            [1,[2]]        | is ragged
            [1. 2.]        | lacks a comma, at character 5
            [1,,2]         | lacks a value
            [1,            | lacks a ]
            [1]]           | has more after its end
            [1;2]          | '1;2' is no number
            [null]         | 'null' is no number
            [1,"a"]        | mixes kinds
            [1,true]       | mixes kinds
            ["a]           | no closing quote
            "\\q"          | no JSON escape
            float:[1]      | 'float' is no type
            int8[3]:[1,2]  | has 2 values, but its shape takes 3
            float32[2,3]:[[1,2],[3,4],[5,6]] | has brackets of shape [3, 2], but its prefix asks for [2, 3]
            int8[0,2]:[[],[]] | has brackets of shape [2, 0]
            """)
    void namesWhatIsWrong(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Literal.parse(text))
                .withMessageContaining(cause);
    }

    @Test
    void refusesNestingPastTheLimit() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Literal.parse("[".repeat(1_000_000)))
                .withMessageContaining("more than 254 dimensions");
    }

    @ParameterizedTest
    @CsvSource({
        "255, UINT8, true", "256, UINT8, false", "-1, UINT64, false", "18446744073709551615, UINT64, true",
        "8, INT4, false", "65504, FLOAT16, true", "65520, FLOAT16, false", "1e39, FLOAT32, false",
        "448, FLOAT8_E4M3FN, true", "480, FLOAT8_E4M3FN, false", "1.5, INT32, false", "1, STRING, false"
    })
    void typeHoldsOnlyItsRange(String text, DataType type, boolean fits) {
        assertThat(Literal.parse(text).fits(type)).isEqualTo(fits);
    }

    @ParameterizedTest
    @EnumSource(SmallFloat.class)
    void everySmallFloatSurvivesAndHalfwayRoundsToEven(SmallFloat format) {
        for (int bits = 0; Double.isFinite(format.decode(bits + 1)); bits++) {
            assertThat(format.encode(format.decode(bits))).isEqualTo(bits);
            assertThat(format.encode((format.decode(bits) + format.decode(bits + 1)) / 2))
                    .isEqualTo(bits + bits % 2);
        }
    }

    @Property(seed = "1", tries = 300)
    void bfloat16IsTheUpperHalfOfAFloat(@ForAll short bits) {
        assertThat(Double.compare(SmallFloat.BFLOAT16.decode(bits), Float.intBitsToFloat(bits << 16)))
                .isZero();
    }

    @Property(seed = "2", tries = 2000)
    void printedNumberReadsBackToTheSameBits(@ForAll DataType type, @ForAll long seed) {
        Assume.that(type.bytes() > 0
                && !List.of(DataType.BOOL, DataType.INT4, DataType.UINT4).contains(type));
        Elements elements = new Elements(type);
        byte[] bits = new byte[elements.width()];
        new Random(seed).nextBytes(bits);
        String text = elements.print(Elements.view(bits));
        Assume.that(!text.equals("NaN"));

        byte[] back = new byte[bits.length];
        elements.parse(Literal.parse(text).values().get(0), Elements.view(back));

        assertThat(back).as(text).isEqualTo(bits);
    }

    @Property(seed = "3", tries = 300)
    void quotedStringsReadBack(@ForAll @Size(max = 4) List<@StringLength(max = 20) String> strings) {
        String text = strings.stream().map(JsonStrings::quote).collect(Collectors.joining(",", "[", "]"));

        assertThat(Literal.parse(text).values()).isEqualTo(strings);
    }

    @Property(seed = "4", tries = 5000)
    void anyTextIsRefusedOrHasAsManyValuesAsItsShape(
            @ForAll @StringLength(max = 9) @Chars({'[', ']', ',', '1', '.', '"', '\\', ' ', ':'}) String text) {
        try {
            Literal literal = Literal.parse(text);
            assertThat(literal.shape().stream().reduce(1L, (a, b) -> a * b))
                    .isEqualTo(literal.values().size());
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageStartingWith("'");
        }
    }
}
