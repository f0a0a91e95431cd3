<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="cart" time="0.009632" disabled="0" errors="0" tests="5" failures="1" skipped="3" hostname="vm">
		<testcase name="works" time="0.001404" classname="test"/>
		<testsuite name="empty" time="0.004984" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="vm">
			<testcase name="works" time="0.004674" classname="test"/>
		</testsuite>
		<testcase name="skips" time="0.000236" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
		<testcase name="is planned" time="0.000152" classname="test">
			<skipped type="todo" message="true"/>
		</testcase>
		<testcase name="is unfinished" time="0.000508" classname="test" failure="no">
			<skipped type="todo" message="true"/>
			<failure type="testCodeFailure" message="no">
[Error [ERR_TEST_FAILURE]: no] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: no
}
			</failure>
		</testcase>
	</testsuite>
	<testsuite name="tax" time="0.001229" disabled="0" errors="0" tests="2" failures="2" skipped="0" hostname="vm">
		<testcase name="works" time="0.000278" classname="test" failure="no">
			<failure type="testCodeFailure" message="no">
Error [ERR_TEST_FAILURE]: no
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: no
}
			</failure>
		</testcase>
		<testsuite name="empty" time="0.000493" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="vm">
			<testcase name="works" time="0.000214" classname="test" failure="no">
				<failure type="testCodeFailure" message="no">
Error [ERR_TEST_FAILURE]: no
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: no
}
				</failure>
			</testcase>
		</testsuite>
	</testsuite>
	<testcase name="skipped suite" time="0.000117" classname="test">
		<skipped type="skipped" message="true"/>
	</testcase>
	<testsuite name="planned suite" time="0.000584" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="vm">
		<testcase name="inner" time="0.000412" classname="test"/>
	</testsuite>
	<testsuite name="all skipped" time="0.000714" disabled="0" errors="0" tests="1" failures="0" skipped="1" hostname="vm">
		<testcase name="inner" time="0.000441" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<testsuite name="parent" time="0.000978" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="vm">
		<testcase name="child" time="0.000284" classname="test"/>
	</testsuite>
	<testsuite name="good parent" time="0.007693" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="vm">
		<testcase name="child" time="0.007110" classname="test"/>
	</testsuite>
	<testsuite name="hook" time="0.000606" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="vm">
		<testcase name="inner" time="0.000000" classname="test" failure="test did not finish before its parent and was cancelled">
			<failure type="cancelledByParent" message="test did not finish before its parent and was cancelled">
[Error [ERR_TEST_FAILURE]: test did not finish before its parent and was cancelled] { code: 'ERR_TEST_FAILURE', failureType: 'cancelledByParent', cause: 'test did not finish before its parent and was cancelled' }
			</failure>
		</testcase>
	</testsuite>
	<testcase name="a &lt; b &amp; &amp;quot;c&amp;quot; # d" time="0.000208" classname="test"/>
	<testcase name="alone" time="0.000184" classname="test"/>
	<testcase name="/workspace/broken.test.mjs" time="0.257852" classname="test" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<!-- tests 17 -->
	<!-- suites 8 -->
	<!-- pass 8 -->
	<!-- fail 4 -->
	<!-- cancelled 1 -->
	<!-- skipped 2 -->
	<!-- todo 2 -->
	<!-- duration_ms 756.456471 -->
</testsuites>
