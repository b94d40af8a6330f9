package io.berth.call.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrototypeParserTest {
    @Test
    void readsADeclarationPastedFromAHeader() {
        Prototype prototype = PrototypeParser.parse("""
                extern void cblas_dscal(const enum CBLAS_ORDER order, long unsigned int n,
                                        double const *restrict x, float y[N], const char *name, char **end);
                """);

        assertThat(prototype)
                .isEqualTo(new Prototype(
                        new CType.Nothing(),
                        "cblas_dscal",
                        List.of(
                                Scalar.INT32,
                                Scalar.UNSIGNED_LONG,
                                new CType.ArrayOf(Scalar.DOUBLE, true),
                                new CType.ArrayOf(Scalar.FLOAT, false),
                                new CType.Text(),
                                new CType.OtherPointer())));
    }

    @Test
    void voidAndEmptyParenthesesBothMeanNoParameters() {
        assertThat(PrototypeParser.parse("int f(void)").parameters()).isEmpty();
        assertThat(PrototypeParser.parse("int f()").parameters()).isEmpty();
    }

    @Test
    void constantPointerMayStillBeWrittenThrough() {
        assertThat(PrototypeParser.parse("void f(int *const p)").parameters())
                .containsExactly(new CType.ArrayOf(Scalar.INT32, false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                      | expected a type, but it ends
            cos(double)             | expected a result type and then the function's name, but column 4 has '('
            double cos              | expected '(', but it ends
            double cos(double       | expected ')', but it ends
            double cos(double,)     | expected a type, but column 19 has ')'
            double cos(double) 0    | expected nothing more
            int f(blasint n)        | the type 'blasint' is not supported
            long double f(void)     | the type 'long double' is not supported
            int f(double complex)   | the type 'double complex' is not supported
            int f(float _Complex)   | the type 'float _Complex' is not supported
            int f(signed __int128)  | the type 'signed __int128' is not supported
            int f(unsigned float)   | the type 'unsigned float' is not supported
            int f(struct point p)   | the type 'struct point' is not supported
            int f(int, void)        | void cannot be one of several
            int printf(char*, ...)  | variadic
            int f(int (*g)(void))   | function pointer
            void* malloc(size_t)    | write uintptr_t
            """)
    void refusalNamesTheCause(String text, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PrototypeParser.parse(text))
                .withMessageContaining(message);
    }

    @Test
    void inputPastALimitIsRefused() {
        assertThat(PrototypeParser.parse(withParameters(64)).parameters()).hasSize(64);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PrototypeParser.parse(withParameters(65)))
                .withMessageContaining("more than 64 parameters");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PrototypeParser.parse(withParameters(1_000_000)))
                .withMessageContaining("longer than 4096 characters");
    }

    private static String withParameters(int count) {
        return "int f(" + String.join(",", Collections.nCopies(count, "int")) + ")";
    }
}
