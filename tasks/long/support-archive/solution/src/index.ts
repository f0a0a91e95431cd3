export { queueLoad } from "./reports/queue_load.rpt4.ts";
export { refundNotice } from "./notice.ts";
