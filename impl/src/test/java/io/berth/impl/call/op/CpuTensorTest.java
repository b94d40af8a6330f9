package io.berth.impl.call.op;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendException;
import io.berth.api.op.DataType;
import io.berth.api.op.Tensor;
import io.berth.fixtures.Shell;
import io.berth.impl.Rig;
import io.berth.impl.call.link.Linkers;
import io.berth.impl.support.Gate;
import io.berth.impl.support.Log;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class CpuTensorTest {
    private static final SharedHeap HEAP =
            new SharedHeap(Linkers.best(Log.SYSTEM).memory());
    private static final CpuTensors TENSORS = new CpuTensors(HEAP);

    @Test
    void valuesComeBackThroughArraysAndBuffersOfAnyOrder() {
        Tensor tensor = TENSORS.of(new int[] {1, 2, 3, 4, 5, 6}, 2, 3);
        IntBuffer bigEndian = ByteBuffer.allocate(8).asIntBuffer();
        tensor.read(3, bigEndian);
        tensor.write(0, bigEndian.flip());

        assertThat(tensor.toHost().toInts()).containsExactly(4, 5, 3, 4, 5, 6);
        assertThat(bigEndian.hasRemaining()).isFalse();
        assertThat(TENSORS.of(new boolean[] {true, false}).toBytes()).containsExactly(1, 0);
        assertThat(TENSORS.of(new String[] {"é", ""}).toHost().toStrings()).containsExactly("é", "");
        assertThat(TENSORS.copyOf(DataType.COMPLEX64, new float[] {1, 2}, new long[0])
                        .toFloats())
                .containsExactly(1, 2);
    }

    @Test
    void misuseSaysWhatIsWrong() {
        Tensor tensor = TENSORS.of(new float[3]);
        assertThatThrownBy(tensor::toInts).hasMessage("int[] cannot hold float32; use float[]");
        assertThatThrownBy(() -> tensor.read(2, new float[2])).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> TENSORS.of(new float[3], 2, 2)).hasMessage("float32[2, 2] takes 4 values, not 3");
        assertThatThrownBy(() -> TENSORS.allocate(DataType.INT8, -1)).hasMessageContaining("negative");
        assertThatThrownBy(() -> TENSORS.allocate(DataType.INT64, 1L << 40, 0, 1L << 40))
                .hasMessageContaining("too large");
        assertThatThrownBy(() -> TENSORS.allocate(DataType.INT8, Long.MAX_VALUE))
                .isInstanceOf(BackendException.class);
        tensor.close();
        assertThatThrownBy(tensor::toFloats).hasMessage("float32[3] has been closed");
    }

    @Test
    void tensorThatIsNotClosedIsFreedOnceUnreachable() {
        Gate uses = TENSORS.allocate(DataType.INT8, 1).uses();
        Rig.await("the cleaner").until(() -> {
            System.gc();
            return !uses.isOpen();
        });
    }

    @Property(seed = "7", tries = 100)
    void liveTensorsStartAsZerosAndNeverOverlap(
            @ForAll @Size(max = 30) List<@IntRange(min = -200_000, max = 200_000) Integer> steps) {
        Map<Tensor, Byte> live = new LinkedHashMap<>();
        for (int step : steps) {
            if (step < 0 && !live.isEmpty()) {
                Tensor oldest = live.keySet().iterator().next();
                live.remove(oldest);
                oldest.close();
            }
            byte[] bytes = new byte[Math.abs(step)];
            Tensor tensor = TENSORS.allocate(DataType.UINT8, bytes.length);
            assertThat(Arrays.equals(tensor.toBytes(), bytes)).isTrue();
            Arrays.fill(bytes, (byte) (step | 1));
            tensor.write(0, bytes);
            live.put(tensor, (byte) (step | 1));
        }
        live.forEach((tensor, mark) -> {
            byte[] expected = new byte[(int) tensor.count()];
            Arrays.fill(expected, mark);
            assertThat(Arrays.equals(tensor.toBytes(), expected)).isTrue();
            tensor.close();
        });
    }

    @Test
    void droppedTensorsAreBoundedThoughTheJavaHeapStaysEmpty() {
        CpuTensors tensors = new CpuTensors(HEAP);
        CpuTensor kept = tensors.allocate(DataType.INT8, 600 << 20);
        List<Gate> dropped = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            dropped.add(tensors.allocate(DataType.INT8, 64 << 20).uses());
            assertThat(dropped.stream().filter(Gate::isOpen).count()).isLessThanOrEqualTo(6);
        }
        assertThat(kept.uses().isOpen()).isTrue();
        kept.close();
    }

    @Test
    void pagesOfSmallTensorsGoBackToTheSystem() {
        SharedHeap heap = new SharedHeap(Linkers.best(Log.SYSTEM).memory());
        CpuTensors tensors = new CpuTensors(heap);
        List<CpuTensor> many = Stream.generate(() -> tensors.allocate(DataType.INT8, 16_000))
                .limit(4096)
                .toList();
        assertThat(bytesHeldBy(heap)).isGreaterThan(60 << 20);
        many.forEach(Tensor::close);
        assertThat(bytesHeldBy(heap)).isLessThanOrEqualTo(16 << 20);
        heap.close();
    }

    private static long bytesHeldBy(SharedHeap heap) {
        String file = "/proc/" + ProcessHandle.current().pid() + "/fd/"
                + heap.region().descriptor();
        return 512
                * Long.parseLong(Shell.sh(Path.of("/"), "stat -L -c %b " + file).strip());
    }
}
