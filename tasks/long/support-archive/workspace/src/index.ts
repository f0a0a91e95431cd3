export { refundNotice } from "./notice.ts";
