# The short way in. CMake does the building. scripts/need installs what is missing, except for plain
# `make`, where it only names that.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
SOURCES = $(shell find include src js cli examples tests bench -name node_modules -prune -o \( -name '*.[ch]' -o -name '*.cpp' \) -print)
SCRIPTS = eslint.config.js '{js,tests,bench,scripts}/**/*.{ts,tsx,js,mjs}'
CHECKED = -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
FUZZING = -DKINEMESH_FUZZ=ON -DKINEMESH_ASSERTIONS=ON
FUZZ_SECONDS ?= 600
SEEDS ?= 1-10000
comma = ,

# $(call build,FOLDER,CMAKE FLAGS[,TARGETS])
build = cmake -S . -B $(1) $(2) --log-level=WARNING && cmake --build $(1) -j $(JOBS) $(if $(3),--target $(3))
# $(call clang,FLAGS)
clang = -DKINEMESH_TESTS=ON -DKINEMESH_SHARED=OFF -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
    -DCMAKE_C_FLAGS="$(1)" -DCMAKE_CXX_FLAGS="$(1)"
MINGW = --toolchain $(CURDIR)/cmake/mingw-w64.cmake -DCMAKE_FIND_ROOT_PATH=$(CURDIR)/build/windows/dependencies \
    -DKINEMESH_TESTS=ON -DKINEMESH_WERROR=ON
CLANG_CL = --toolchain $(CURDIR)/tests/windows/clang-cl.cmake -DCMAKE_BUILD_TYPE=Release \
    -DKINEMESH_IO=OFF -DKINEMESH_SHARED=OFF -DKINEMESH_WERROR=ON
WITH_WINE = scripts/windows/with-wine build/windows/wine

.PHONY: all demo wasm package examples test unit abi sanitize races hashes targets windows windows-zip windows-tools javascript firefox blender-addon blender git-url manual lint reference binding fuzz laws format bench clean
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

all:
	@scripts/need --name-only build
	$(call build,build)

demo:
	@scripts/need build
	$(call build,build)
	build/kinemesh inspect examples/playground.gltf
	build/kinemesh run examples/playground.gltf -o build/playground.glb
	build/kinemesh render examples/playground.gltf --at 2.7 --from -3,4.5,12 --to 1,1,1 --fov 26 --size 1000x420 \
	    -o build/playground.png
	@echo "Look at build/playground.png, play build/playground.glb in any glTF viewer, or try:"
	@echo "    build/kinemesh view examples/playground.gltf"

wasm:
	@scripts/need package
	node js/build.mjs

package: wasm
	npm pack --ignore-scripts --pack-destination build

examples: wasm
	node js/examples/serve.mjs

test: unit abi sanitize hashes javascript manual lint

unit:
	@scripts/need test
	$(call build,build,-DKINEMESH_TESTS=ON -DKINEMESH_WERROR=ON)
	ctest --test-dir build -j $(JOBS) --output-on-failure
	node --test tests/view/view.test.mjs

# Against the last release. docs/installing.md says how to record the next.
abi: unit
	node scripts/check-abi.mjs build include
	node --test tests/abi/check.test.mjs

# One build serves the tests and a short fuzzing, so it leaves out the tracing that slows them most.
sanitize:
	@scripts/need test
	$(call build,build/sanitize,$(FUZZING) $(call clang,-O1 $(CHECKED) -fno-sanitize-coverage=trace-cmp$(comma)stack-depth))
	ctest --test-dir build/sanitize -j $(JOBS) --output-on-failure
	scripts/fuzz build/sanitize "-seed=1 -runs=1500"

races:
	@scripts/need test
	$(call build,build/races,$(call clang,-O2 -fsanitize=thread),test_threads print_hash)
	build/races/tests/test_threads

hashes: unit sanitize
	scripts/compare-targets native

targets: unit sanitize races
	scripts/compare-targets

# The dependencies for Windows, and the Linux program that the results are compared with.
windows-tools:
	@scripts/need windows
	JOBS=$(JOBS) scripts/windows/build-dependencies build/windows/dependencies
	$(call build,build,,kinemesh-cli)

# WINEPATH is for cmocka's DLL.
windows: windows-tools
	$(call build,build/windows/clang-cl,$(CLANG_CL))
	$(call build,build/windows/mingw,$(MINGW))
	$(WITH_WINE) node --test tests/windows/same-bits.test.mjs
	WINEPATH=$(CURDIR)/build/windows/dependencies/bin $(WITH_WINE) \
	    ctest --test-dir build/windows/mingw -j $(JOBS) --output-on-failure

windows-zip: windows-tools
	$(call build,build/windows/mingw,$(MINGW),kinemesh-cli kinemesh-io-shared)
	scripts/windows/write-zip build/windows/mingw build/windows/dependencies build
	$(WITH_WINE) node --test tests/windows/zip.test.mjs

# make fuzz TARGETS="gltf obj" FUZZ_SECONDS=60
fuzz:
	@scripts/need test
	$(call build,build/fuzz,$(FUZZING) $(call clang,-O2 $(CHECKED)),fuzzers)
	scripts/fuzz build/fuzz -max_total_time=$(FUZZ_SECONDS) $(TARGETS)

# make laws LAWS=energy,rest SEEDS=1-500
laws:
	@scripts/need test
	$(call build,build,-DKINEMESH_TESTS=ON,check_laws)
	build/tests/check_laws --seeds $(SEEDS) $(if $(LAWS),--laws $(LAWS))

javascript: unit wasm
	node --test tests/js/*.test.mjs
	node --test --test-concurrency=1 tests/js/browser/*.test.mjs

firefox: wasm
	@scripts/need firefox
	node --test tests/js/firefox/*.test.mjs

blender-addon:
	@rm -rf build/blender-addon build/kinemesh-blender.zip
	@mkdir -p build/blender-addon/kinemesh
	cp blender/kinemesh/*.py blender/kinemesh/blender_manifest.toml LICENSE build/blender-addon/kinemesh
	cd build/blender-addon && cmake -E tar cf ../kinemesh-blender.zip --format=zip kinemesh

blender:
	@scripts/need blender
	@$(MAKE) blender-addon
	$(call build,build,,kinemesh-cli)
	flake8 --config blender/setup.cfg blender tests/blender
	mypy --config-file blender/setup.cfg blender/kinemesh tests/blender/*.py
	tests/blender/run build/kinemesh-blender.zip build/kinemesh

git-url: wasm
	KINEMESH_SLOW=1 node --test --test-name-pattern='git URL' tests/js/browser/install.test.mjs

manual: unit wasm
	node --test tests/docs/*.test.mjs

reference: wasm
	node scripts/write-reference.mjs

binding:
	@scripts/need package
	node js/binding/generate.mjs

# The peers' adapters are left out of clang-tidy, since their headers are there only after `make bench`.
# It reads the code with assertions on, so that it checks them too, and takes what they state as given.
# The benchmarks are not in the build that it reads, so it is told that they use POSIX.
lint: unit wasm
	@clang-format-19 --dry-run --Werror $(SOURCES)
	@printf '%s\n' $(filter-out %.h bench/jolt_% bench/embree.c,$(SOURCES)) | \
	    xargs -P $(JOBS) -n 4 clang-tidy-19 -p build --quiet --extra-arg=-DKM_ASSERTIONS --extra-arg=-D_XOPEN_SOURCE=700
	node scripts/check-layers.mjs
	node scripts/check-imports.mjs
	npx --no -- tsc -p js --noEmit
	npx --no -- tsc -p js/examples/react
	npx --no eslint .
	npx --no -- prettier --check $(SCRIPTS)

format:
	@clang-format-19 -i $(SOURCES)
	npx --no -- prettier --write --log-level warn $(SCRIPTS)

# A run of every row also redraws the chart.
bench: export KINEMESH_BENCH_RESULTS = build/bench/results.tsv
bench: wasm
	@scripts/need bench
	$(call build,build/bench,-DKINEMESH_BENCH=ON -DKINEMESH_CLI=OFF -DKINEMESH_SHARED=OFF -DCMAKE_PREFIX_PATH=$(CURDIR)/build/peers)
	@rm -f $(KINEMESH_BENCH_RESULTS)
	build/bench/kinemesh-bench $(ROWS)
	npm ci --prefix bench/wasm --no-audit --no-fund
	node --no-liftoff --no-wasm-lazy-compilation bench/wasm/main.mjs $(ROWS)
	$(if $(ROWS),,node bench/chart.mjs $(KINEMESH_BENCH_RESULTS) docs/speed.svg)

clean:
	rm -rf build dist
