package io.berth.call.npy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderTest {
    @Provide
    Arbitrary<Header> headers() {
        return Combinators.combine(
                        Arbitraries.of("|b1", "|u1", "<i2", ">i8", "<f2", ">c16", "|S7", ">U3"),
                        Arbitraries.of(true, false),
                        Arbitraries.longs().between(0, 999).list().ofMaxSize(5))
                .as((descr, fortran, shape) -> new Header(item(descr), fortran, shape));
    }

    @Property(seed = "1", tries = 300)
    void writtenHeaderIsAlignedAndReadsBack(@ForAll("headers") Header header) throws IOException {
        byte[] bytes = header.toBytes();

        assertThat(bytes.length % 64).isZero();
        assertThat(Header.read(new ByteArrayInputStream(bytes))).isEqualTo(header);
    }

    @Property(seed = "2", tries = 3000)
    void damagedHeaderIsRefusedOrStillMakesSense(
            @ForAll("headers") Header header, @ForAll @IntRange(max = 90) int at, @ForAll byte value)
            throws IOException {
        byte[] bytes = header.toBytes();
        bytes[at % bytes.length] = value;
        try {
            assertThat(Header.read(new ByteArrayInputStream(bytes)).count()).isNotNegative();
        } catch (IOException e) {
            assertThat(e.getMessage()).matches("(?s)(is|has|holds) .*");
        }
    }

    @Test
    void otherWritersSpellingIsRead() throws IOException {
        assertThat(read("{\"shape\":(2L,3L),\"fortran_order\":True,\"descr\":\"<f4\"}\r\n"))
                .isEqualTo(new Header(item("<f4"), true, List.of(2L, 3L)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            '<f4';         (4294967296, 4294967296); past the limits
            '<f4';         (-1,);                    other than sizes
            '<f16';        (1,);                     dtype <f16
            '|S999999999'; (1,);                     the limit is
            """)
    void impossibleArrayIsRefused(String descr, String shape, String cause) {
        assertThatIOException()
                .isThrownBy(() -> read("{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}"))
                .withMessageContaining(cause);
    }

    private static Header read(String dictionary) throws IOException {
        String file = "\u0093NUMPY\1\0" + (char) dictionary.length() + "\0" + dictionary;
        return Header.read(new ByteArrayInputStream(file.getBytes(StandardCharsets.ISO_8859_1)));
    }

    private static ItemType item(String descr) {
        try {
            return ItemType.parse(descr);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
