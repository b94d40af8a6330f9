package io.berth.call.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiteralsTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            DOUBLE, 32.0,        32
            DOUBLE, 1e10,        10000000000
            DOUBLE, -0.0,        -0
            DOUBLE, .00025,      0.00025
            DOUBLE, 1.5E-9,      1.5e-9
            DOUBLE, 1e300,       1e+300
            DOUBLE, -inf,        -Infinity
            DOUBLE, nan,         NaN
            FLOAT,  0.1,         0.1
            INT8,   -0x80,       -128
            UINT8,  0xff,        255
            UINT32, 4294967295,  4294967295
            BOOL,   1,           true
            """)
    void valuePrintsInItsPlainestForm(Scalar type, String written, String printed) {
        assertThat(Literals.print(type, Literals.parse(type, written))).isEqualTo(printed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            int      | 2147483648 | '2147483648' is not an integer from -2147483648 to 2147483647
            int      | 1.5        | '1.5' is not an integer
            size_t   | -1         | '-1' is not an integer from 0 to 18446744073709551615
            uint8_t  | 256        | '256' is not an integer from 0 to 255
            float    | 1e39       | '1e39' is too large for a float
            double   | 1d         | '1d' is not a number
            bool     | yes        | 'yes' is not a bool
            double*  | 1          | '1' is not an array
            double*  | [1,,2]     | '' is not a number
            void*    | 4096       | '4096' cannot be passed
            """)
    void argumentThatDoesNotFitIsRefusedByPosition(String type, String word, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NativeCall.parse("void f(int, " + type + ")", List.of("0", word)))
                .withMessageStartingWith("argument 2 of f: " + message);
    }

    @Test
    void wrongNumberOfArgumentsIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NativeCall.parse("double cos(double)", List.of()))
                .withMessage("cos takes 1 argument, but got 0");
    }

    @Test
    void arrayMayBeEmptyOrHoldSpaces() {
        assertThat((int[]) Literals.parseArray(Scalar.INT32, "[]")).isEmpty();
        assertThat((int[]) Literals.parseArray(Scalar.INT32, "[ 1, -2 ]")).containsExactly(1, -2);
    }
}
