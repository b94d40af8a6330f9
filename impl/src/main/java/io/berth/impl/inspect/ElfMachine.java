package io.berth.impl.inspect;

import java.util.Map;

/** Values of {@code e_machine}. */
final class ElfMachine {
    private static final Map<Integer, String> NAMES = Map.of(
            3,
            "x86",
            8,
            "mips",
            21,
            "ppc64le",
            22,
            "s390x",
            40,
            "arm",
            62,
            "x86-64",
            183,
            "aarch64",
            190,
            "a CUDA device",
            243,
            "riscv64",
            258,
            "loongarch64");

    static final String OUR_NAME = OtherFormats.OUR_MACHINE;

    static final int OURS = NAMES.entrySet().stream()
            .filter(each -> each.getValue().equals(OUR_NAME))
            .mapToInt(Map.Entry::getKey)
            .findFirst()
            .orElse(-1);

    private ElfMachine() {}

    static String name(int machine) {
        return NAMES.getOrDefault(machine, "machine type " + machine);
    }
}
