package io.berth.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.itest.rig.InFramework;
import org.junit.Test;

/** The framework reads the runtime as a multi-release bundle, and the JNI stub loads from it. */
public class LinkerIT extends InFramework {
    @Test
    public void linkerSuitsTheJvm() throws Exception {
        Class<?> log = berth.loadClass("io.berth.impl.support.Log");
        Object linker = berth.loadClass("io.berth.impl.call.link.Linkers")
                .getMethod("best", log)
                .invoke(null, log.getField("SYSTEM").get(null));

        assertThat(linker.getClass().getSimpleName())
                .isEqualTo(Runtime.version().feature() >= 22 ? "FfmLinker" : "JniLinker");
    }
}
