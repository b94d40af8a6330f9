package io.berth.clients.weave;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NativeMethodTest {
    @Test
    void symbolsAreMangledAsTheJniSpecificationSays() {
        assertThat(new NativeMethod("my_pkg.Outer$Inner", "gr\u00f6\u00dfe", "(ILjava/lang/String;[[D)V").symbols())
                .containsExactly(
                        "Java_my_1pkg_Outer_00024Inner_gr_000f6_000dfe",
                        "Java_my_1pkg_Outer_00024Inner_gr_000f6_000dfe__ILjava_lang_String_2_3_3D");
    }
}
