package io.berth.api.op;

/**
 * A processor that a backend has found.
 *
 * @param type {@code cpu}, {@code cuda}, {@code opencl} or another word in lower case
 * @param id tells devices of one type apart
 * @param name as its maker gives it
 * @param memoryBytes 0 if it is not known
 */
public record Device(String type, int id, String name, long memoryBytes) {
    /** Returns it as the property {@code berth.devices} has it, such as {@code cuda:0}. */
    @Override
    public String toString() {
        return type + ":" + id;
    }
}
