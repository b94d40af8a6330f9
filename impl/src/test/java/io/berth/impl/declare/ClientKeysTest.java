package io.berth.impl.declare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientKeysTest {
    @Test
    void clientsKeepTheLibraryInTheJvm() throws InvalidInput {
        Declaration read = DeclarationFile.parse("f", "x", " Clients = [a.b; c-d  a.b]\nSTATELESS = Yes");

        assertThat(read.get(Declaration.CLIENTS)).containsExactly("a.b", "c-d");
        assertThat(read.get(Declaration.STATELESS)).isTrue();
        assertThat(read.isolation().mode()).isEqualTo(Isolation.Mode.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clients = a;singleton:=true |                     | which is no symbolic name
            clients = a                 | isolation = process | only in the JVM; remove one of the two
            clients = a                 | stack = 16m         | or a key that implies it
            stateless = true            |                     | has no effect without 'clients'
            """)
    void contradictionNamesTheFileAndTheWayOut(String first, String second, String message) {
        assertThatThrownBy(
                        () -> DeclarationFile.parse("x.properties", "x", first + "\n" + (second == null ? "" : second)))
                .hasMessageContaining("x.properties")
                .hasMessageContaining(message);
    }
}
